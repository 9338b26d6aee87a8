"""HOST:PORT as users write it, and UDP sockets on it."""

import socket

from motorig.errors import InputError

LOOPBACK = "127.0.0.1"

Address = tuple[str, int]


def parse_address(text: str, default_port: int) -> Address:
    """HOST:PORT, HOST, PORT or nothing. The host is loopback unless it is given."""
    host, _, port = (f":{text}" if text.isdecimal() else text).partition(":")
    if port and not (port.isdecimal() and len(port) <= 5 and int(port) < 2**16):
        raise InputError(f"'{text}' is not an address. Write HOST:PORT, such as {LOOPBACK}:{default_port}.")
    return host or LOOPBACK, int(port or default_port)


def _udp_socket(address: Address, serve: bool) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        (udp.bind if serve else udp.connect)(address)
    except (OSError, UnicodeError) as error:
        udp.close()
        raise unusable(address, error) from None
    udp.setblocking(False)
    return udp


def udp_server(address: Address) -> socket.socket:
    return _udp_socket(address, serve=True)


def udp_client(address: Address) -> socket.socket:
    return _udp_socket(address, serve=False)


def unusable(address: Address, error: Exception) -> InputError:
    reason = getattr(error, "strerror", error)
    return InputError(f"{address[0]}:{address[1]} cannot be used: {reason}. Check the host, or choose another port.")
