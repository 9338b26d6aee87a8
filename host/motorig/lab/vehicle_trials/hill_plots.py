"""Figures 11 to 16 of Jayakumar et al."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from motorig.lab.vehicle_trials.hill_run import Run
from motorig.plots import new_figure
from motorig.vehicles.skid_steer.beams import beam_name
from motorig.vehicles.skid_steer.gear import SIDES
from motorig.vehicles.skid_steer.navigator import Stage
from motorig.world.world import World


def _draw(axes: Axes, run: Run, labels: Mapping[str, str], title: str, unit: str) -> None:
    for name, label in labels.items():
        axes.plot(run.signals["time"], run.signals[name], label=label, linewidth=1)
    axes.set(title=title, ylabel=unit)
    axes.legend(loc="upper right")


def beam_figure(run: Run) -> Figure:
    """The paper's robot has its obstacle on the right. Ours may have it on either side, so that side is shown."""
    echoes = {side: (run.signals[f"robot/range/{beam_name(90 * side)}"] > 0).sum() for side in (-1, 1)}
    side = max(echoes, key=echoes.__getitem__)
    figure, axes = new_figure(3, title="Range beams (0 is no echo)", share_x=True)
    for each, angles, number in zip(axes, ((0, 10), (30, 60, 90)), (11, 12), strict=False):
        labels = {f"robot/range/{beam_name(side * angle)}": f"{side * angle}°" for angle in angles}
        _draw(each, run, labels, f"Figure {number}", "m")
    axes[2].plot(run.signals["time"], run.signals["pilot/state"])
    axes[2].set_yticks(list(Stage), [stage.name.lower().replace("_", " ") for stage in Stage])
    axes[2].set(title="Guidance", xlabel="s")
    return figure


def path_figure(world: World, runs: Mapping[str, Run]) -> Figure:
    figure, (axes,) = new_figure(title="From above, at the two frictions (figure 13)")
    figure.set_figheight(6)
    if world.road:
        axes.plot(world.road.x, world.road.y, "--", color="grey", label="path, with the hill on its left")
    for rock in world.obstacles:
        axes.add_patch(Circle((rock.x, rock.y), rock.radius, color="dimgrey"))
    for label, run in runs.items():
        axes.plot(run.signals["vehicle/position/x"], run.signals["vehicle/position/y"], label=label)
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.set_aspect("equal", "datalim")
    axes.legend()
    return figure


def drive_figure(run: Run, by_vehicle: Mapping[str, Run]) -> Figure:
    figure, (torque, speed, load) = new_figure(3, title="Drive", share_x=True)
    for vehicle, each in by_vehicle.items():
        _draw(torque, each, {"robot/torque/right": vehicle}, "Torque on the right side (figure 14)", "N m")
    speeds = {f"robot/track_speed/{side}": f"{side} side" for side in SIDES} | {"vehicle/speed": "hull"}
    _draw(speed, run, speeds, "Forward speed (figure 15)", "m/s")
    ends = ("sprocket", "idler", "rear", "front")
    loads = {f"robot/load/{side}/{end}": f"{side} {end}" for side in SIDES for end in ends}
    loads = {name: label for name, label in loads.items() if name in run.signals}
    _draw(load, run, loads, "Vertical load on the end wheels (figure 16)", "N")
    load.set_xlabel("s")
    return figure
