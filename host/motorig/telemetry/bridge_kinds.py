"""The bridges by name. They are only ever loaded in a process of their own."""

from motorig.errors import InputError, suggestion

BRIDGES = {
    "udp": "motorig.bridges.udp:UdpBridge",
    "rosbridge": "motorig.bridges.rosbridge:RosBridge",
    "plotjuggler": "motorig.bridges.datagrams:PlotJugglerBridge",
    "outgauge": "motorig.bridges.datagrams:OutGaugeBridge",
    "outsim": "motorig.bridges.datagrams:OutSimBridge",
}


def find_bridge(choice: str) -> tuple[str, str]:
    """From KIND or KIND=HOST:PORT, the class and the address."""
    kind, _, address = choice.partition("=")
    if kind not in BRIDGES:
        raise InputError(f"There is no bridge called '{kind}'. {suggestion(kind, BRIDGES)}")
    return BRIDGES[kind], address
