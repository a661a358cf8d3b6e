"""A proxy on loopback that speaks SOCKS 4, SOCKS 5 and CONNECT, and leads to one server only."""

import select
import socket
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit


@contextmanager
def relaying(site):
    """Its HOST:PORT, and the targets that were asked for. Without a site, it refuses them."""
    targets = []

    class Handler(StreamRequestHandler):
        def handle(self):
            self.wfile.write(self.greet())
            if site:
                address = "127.0.0.1", urlsplit(site).port
                with suppress(OSError), socket.create_connection(address) as server:
                    pass_on({self.request: server, server: self.request})

        def greet(self):
            read = self.rfile.read
            match read(1):
                case b"\4":
                    head = read(8)
                    targets.append(f"{socket.inet_ntoa(head[3:7])}:{int.from_bytes(head[1:3])}")
                    return bytes([0, 90 if site else 91, *[0] * 6])
                case b"\5":
                    read(read(1)[0])
                    self.wfile.write(b"\5\0")
                    is_name = read(4)[3] == 3
                    host = read(read(1)[0]).decode() if is_name else socket.inet_ntoa(read(4))
                    targets.append(f"{host}:{int.from_bytes(read(2))}")
                    return bytes([5, 0 if site else 4, 0, 1, *[0] * 6])
            targets.append(self.rfile.readline().split()[1].decode())
            while self.rfile.readline().strip():
                pass
            return b"HTTP/1.1 200 OK\r\n\r\n"

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads, proxy.block_on_close = True, False
        Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{proxy.server_address[1]}", targets
        finally:
            proxy.shutdown()


def pass_on(peers):
    while data := (source := select.select(list(peers), [], [])[0][0]).recv(65536):
        peers[source].sendall(data)
