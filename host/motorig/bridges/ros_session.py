"""One client's conversation in the rosbridge v2 protocol."""

import json
from collections import deque
from collections.abc import Callable, Mapping

from motorig.bridges.bridge import Bridge, Pace
from motorig.bridges.ros_topics import ACCEPTED_TOPICS, EVENTS, Topic
from motorig.errors import suggestion
from motorig.telemetry.stream import Json

MAX_SUBSCRIPTIONS = 64
MAX_RATE_HZ = 100.0
QUEUED_MESSAGES = 256  # a slow client loses the oldest


class RosSession:
    def __init__(self, bridge: Bridge, topics: Callable[[], Mapping[str, Topic]]) -> None:
        self._bridge, self._topics = bridge, topics
        self._rates: dict[tuple[str, str], float] = {}  # by topic and id
        self._paces: dict[str, Pace] = {}
        self.outbox: deque[str] = deque(maxlen=QUEUED_MESSAGES)

    def _say(self, op: str, **fields: object) -> None:
        self.outbox.append(json.dumps({"op": op, **fields}))

    def publish_due(self, time: float | None) -> None:
        """With no time, publish everything once more."""
        topics = self._topics()
        for name, pace in self._paces.items():
            if name in topics and (time is None or pace.due(time)):
                self._say("publish", topic=name, msg=topics[name].message())

    def publish_event(self, event: Json) -> None:
        if EVENTS in self._paces:
            self._say("publish", topic=EVENTS, msg={"data": json.dumps(event)})

    def receive(self, text: str | bytes) -> None:
        try:
            request = json.loads(text)
            if not isinstance(request, dict):
                raise ValueError("a message must be a JSON object")
            self._obey(request)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            self._bridge.dropped += 1
            reason = f"the key {error} is missing" if isinstance(error, KeyError) else str(error)
            self._say("status", level="error", msg=reason[:300])

    def _obey(self, request: Json) -> None:
        match request["op"]:
            case "subscribe":
                self._subscribe(request)
            case "unsubscribe":
                topic, id = _topic(request), request.get("id")
                for key in [key for key in self._rates if key[0] == topic and id in (None, key[1])]:
                    del self._rates[key]
                self._set_pace(topic)
            case "advertise":
                _accepted(request)
            case "publish":
                if not isinstance(request["msg"], dict):
                    raise ValueError("msg must be an object")
                self._bridge.command(**_accepted(request)(request["msg"]))
            case "call_service":
                self._call_service(request)
            case "unadvertise" | "set_level":
                pass
            case other:
                raise ValueError(f"the op {other!r:.40} is not supported")

    def _subscribe(self, request: Json) -> None:
        topic, topics = _topic(request), self._topics()
        if self._bridge.units and topic not in topics and topic != EVENTS:
            raise ValueError(f"there is no topic '{topic}'. {suggestion(topic, topics)}")
        if request.get("compression") not in (None, "none"):
            raise ValueError("compression is not supported")
        key, gap_ms = (topic, str(request.get("id"))), float(request.get("throttle_rate") or 0)
        if key not in self._rates and len(self._rates) >= MAX_SUBSCRIPTIONS:
            raise ValueError(f"a client may have {MAX_SUBSCRIPTIONS} subscriptions")
        if not 0 <= gap_ms < 1e9:
            raise ValueError("throttle_rate is the least gap in ms, from 0")
        self._rates[key] = 1000 / max(gap_ms, 1000 / MAX_RATE_HZ)
        self._set_pace(topic)

    def _set_pace(self, topic: str) -> None:
        self._paces.pop(topic, None)
        if rates := [rate for (name, _), rate in self._rates.items() if name == topic]:
            self._paces[topic] = Pace(max(rates))

    def _call_service(self, request: Json) -> None:
        service = str(request["service"])[:200]
        types = {name: topic.type for name, topic in self._topics().items()} | {EVENTS: "std_msgs/String"}
        known = service.lstrip("/") == "rosapi/topics"
        values = {"topics": list(types), "types": list(types.values())} if known else "only /rosapi/topics is served"
        self._say("service_response", id=str(request.get("id", "")), service=service, values=values, result=known)


def _topic(request: Json) -> str:
    if not isinstance(topic := request["topic"], str) or len(topic) > 200:
        raise ValueError("a topic is text of at most 200 letters")
    return "/" + topic.lstrip("/")


def _accepted(request: Json) -> Callable[[Json], Json]:
    if (topic := _topic(request)) not in ACCEPTED_TOPICS:
        raise ValueError(f"'{topic}' is read-only. Publish to one of {', '.join(ACCEPTED_TOPICS)}")
    return ACCEPTED_TOPICS[topic]
