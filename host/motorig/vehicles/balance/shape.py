"""What the view draws for the balancing robot, from its axle."""

from motorig.euler.robot import RobotSettings
from motorig.world.shapes import Joint, Outline, Part, Shape, register_shape

HALF_TRACK = 0.28


def robot_shape(robot: RobotSettings) -> str:
    across, length = 2 * robot.wheel_radius, robot.rod_length
    spoke = Part("box", (0.9 * across, 0.08, 0.05), colour="#f2f2f2")
    turning = (Joint("robot/wheel_angle", "pitch"),)
    wheels = [
        Part("cylinder", (across, 0.06, across), (0.0, side * HALF_TRACK, 0.0), "#22252a", turning, (spoke,))
        for side in (-1, 1)
    ]
    body = Part("box", (0.22, 2 * HALF_TRACK - 0.08, 0.16), colour="#e07a1f")
    rod = Part("box", (0.03, 0.03, length), (0.0, 0.0, length / 2))
    tip = Part("sphere", (0.14, 0.14, 0.14), (0.0, 0.0, length), "#e07a1f")
    outline = Outline(-0.01, 0.01, max(robot.wheel_radius, HALF_TRACK))
    return register_shape("balance", Shape((0.1, 0.0, length + 0.1), outline, (*wheels, body, rod, tip)))
