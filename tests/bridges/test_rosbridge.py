import asyncio
import json
import math
import subprocess
import sys

import aiohttp
import pytest

from motorig.bridges.ros_session import RosSession
from motorig.bridges.ros_topics import published_topics
from motorig.bridges.rosbridge import RosBridge

# In a process of its own, since roslibpy's reactor cannot be started twice.
ROSLIBPY_CLIENT = """
import json, queue, sys, time, roslibpy
ros = roslibpy.Ros("127.0.0.1", int(sys.argv[1]))
ros.run(timeout=60)
heard = queue.Queue()
roslibpy.Topic(ros, "/rider/throttle", "std_msgs/Float64").subscribe(heard.put)
controls = roslibpy.Topic(ros, "/motorig/controls", "motorig/Controls")
while heard.get(timeout=60)["data"] != 0.5:
    controls.publish(roslibpy.Message({"throttle": 0.5}))
print(json.dumps(ros.get_topics()))
roslibpy.Topic(ros, "/motorig/stop", "std_msgs/Empty").publish(roslibpy.Message({}))
while ros.is_connected:
    time.sleep(0.05)
"""


def test_roslibpy_reads_a_ride_controls_it_and_stops_it(background, free_port, until, tmp_path):
    port = free_port()
    ride = background("ride", "--rider", "bridge", "--boards", "none", "--bridge", f"rosbridge={port}", "--json")
    assert ride.stderr.readline().startswith("time")
    client = subprocess.run([sys.executable, "-c", ROSLIBPY_CLIENT, str(port)], capture_output=True, timeout=120)
    assert {"/vehicle/speed", "/rig/command", "/unityarraytopic"} <= set(json.loads(client.stdout))
    assert json.loads(ride.communicate(timeout=120)[0])["faults"] == []


@pytest.fixture
def ride(serve):
    return serve(RosBridge)


@pytest.fixture
def session(ride):
    return RosSession(ride.bridge, lambda: published_topics(ride.bridge))


def talk(ride, conversation):
    async def run():
        async with aiohttp.ClientSession() as web:
            return await conversation(
                lambda **options: web.ws_connect("ws://{}:{}".format(*ride.bridge.address), **options)
            )

    return asyncio.run(asyncio.wait_for(run(), 120))


def test_the_2017_unity_client_gets_its_twelve_fields_and_its_lean_is_passed_on(ride, until):
    async def unity(connect):
        async with connect() as listening, connect() as publishing:
            await listening.send_json(
                {"op": "subscribe", "topic": "/unityarraytopic", "type": "unity_package/Simulink2Unity"}
            )
            message = {"running": True, "offroad": False, "crash": 0, "incline": 0, "leaning": 0.08}
            await publishing.send_json({"op": "publish", "topic": "/unity_topic", "msg": message})
            answer = asyncio.create_task(listening.receive_json())
            while not (answer.done() and ride.heard):
                ride.run()
                await asyncio.sleep(0.005)
            return answer.result()

    assert talk(ride, unity)["msg"] == pytest.approx(
        {
            **{"roll": -math.degrees(0.25), "pitch": math.degrees(-0.125), "yaw": -math.degrees(1.5), "speed": 36},
            **{"rpm": 4000, "steering_angle": 0, "brake_front": 0.25, "throttle": 0.5, "clutch_switch": 0},
            **{"gear": 2, "emergencyStop": 7, "rigPositionX": 0},
        }
    )
    assert ride.heard == [{"op": "remote", "controls": {"lean": pytest.approx(0.1, abs=1e-3)}}]


def test_a_page_of_another_site_is_refused_and_an_oversized_message_is_counted(ride, until):
    async def misbehave(connect):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await connect(origin="https://elsewhere.example")
        async with connect(origin="http://localhost:8000") as socket:
            await socket.send_str(" " * 20_000)
            return (await socket.receive()).data

    assert talk(ride, misbehave) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
    until(lambda: ride.bridge.dropped == 1)


def test_throttling_groups_and_unsubscribing(ride, session):
    session.receive('{"op": "subscribe", "topic": "/vehicle/engine", "throttle_rate": 100, "id": "a"}')
    for period in range(500):
        ride.run()
        session.publish_due(ride.bridge.latest["time"])
        if period == 249:
            session.receive('{"op": "unsubscribe", "topic": "/vehicle/engine", "id": "a"}')
    assert [json.loads(text)["msg"] for text in session.outbox] == [{"rpm": 4000}] * 10


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{", "Expecting"),
        ("[]", "JSON object"),
        ("[" * 10_000, "recursion"),
        ('{"op": "subscribe"}', "'topic' is missing"),
        ('{"op": "subscribe", "topic": "/vehicle/sped"}', "Did you mean '/vehicle/speed'"),
        ('{"op": "subscribe", "topic": "/time", "throttle_rate": NaN}', "throttle_rate"),
        ('{"op": "publish", "topic": "/rig/command", "msg": {}}', "read-only"),
        ('{"op": "publish", "topic": "/motorig/controls", "msg": {"arm": 1}}', "'arm' is not one of"),
        ('{"op": "publish", "topic": "/motorig/controls", "msg": {"throttle": NaN}}', "not a number"),
    ],
    ids=range(9),
)
def test_a_bad_message_is_answered_and_counted(ride, session, text, reason):
    session.receive(text)
    assert reason in json.loads(session.outbox.pop())["msg"]
    assert ride.bridge.dropped == 1


def test_subscriptions_are_limited(session):
    for id in range(65):
        session.receive(json.dumps({"op": "subscribe", "topic": "/time", "id": id}))
    assert [json.loads(text)["msg"] for text in session.outbox] == ["a client may have 64 subscriptions"]
