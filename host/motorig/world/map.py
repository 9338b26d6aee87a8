"""A track from above, with its heights and bends along the way."""

import numpy as np
from matplotlib.figure import Figure

from motorig.plots import new_figure
from motorig.world.world import World

MOST_DRAWN = 20_000  # stations


def draw_map(world: World) -> Figure:
    road, terrain = world.road, world.terrain
    assert road is not None
    assert terrain is not None
    figure, (plan, height, covered, bends) = new_figure(2, 2, title=world.name)
    covered.remove()
    plan.set_subplotspec(figure.add_gridspec(1, 2)[0])
    drawn = slice(None, None, len(road.x) // MOST_DRAWN + 1)

    if terrain.heights.min() < world.water_level:
        y, x = (terrain.cell * np.arange(count) for count in terrain.heights.shape)
        plan.contourf(terrain.x + x, terrain.y + y, terrain.heights, [-1e9, world.water_level], colors="#b5d8ee")
    left, right = road.beside(road.left)[drawn], road.beside(-road.right)[drawn]
    plan.fill(*np.concatenate([left, right[::-1]])[:, :2].T, color="#39414d", linewidth=0.8)
    plan.plot(road.x[0], road.y[0], marker=(3, 0, np.degrees(road.heading[0]) - 90), markersize=13, color="#d9381e")
    margin = 0.06 * max(np.ptp(road.x), np.ptp(road.y))
    plan.set(xlabel="x, m", ylabel="y, m", aspect="equal")
    plan.set(xlim=(road.x.min() - margin, road.x.max() + margin), ylim=(road.y.min() - margin, road.y.max() + margin))

    along = road.spacing * np.arange(len(road.x))[drawn]
    height.plot(along, road.z[drawn])
    height.set(ylabel="height, m", ylim=(road.z.min() - 1, road.z.max() + 1))
    bends.plot(along, road.curvature[drawn])
    bends.set(xlabel="distance, m", ylabel="curvature to the left, 1/m")
    return figure
