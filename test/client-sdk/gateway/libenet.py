"""A client on libenet that reads its socket once in a frame, as Lix does.

Each line of standard input is a packet to send, in hex, and its end is an abrupt disconnect.
Each line of standard output is what one frame brought, as JSON.
"""
import json
import os
import select
import sys

import enet

port, frame_seconds = int(sys.argv[1]), float(sys.argv[2])
host = enet.Host(None, 1, 2, 0, 0)
peer = host.connect(enet.Address(b"127.0.0.1", port), 2)
unread = b""

while True:
    frame = {"packets": []}
    while (event := host.service(0)).type != enet.EVENT_TYPE_NONE:
        if event.type == enet.EVENT_TYPE_RECEIVE:
            frame["packets"].append(event.packet.data.hex())
        else:
            frame["event"] = "connect" if event.type == enet.EVENT_TYPE_CONNECT else "disconnect"
    if frame["packets"] or "event" in frame:
        print(json.dumps({**frame, "roundTripMs": peer.roundTripTime}), flush=True)
    if frame.get("event") == "disconnect":
        break
    if select.select([0], [], [], frame_seconds)[0]:
        chunk = os.read(0, 1 << 16)
        if not chunk:
            peer.disconnect_now()
            break
        *lines, unread = (unread + chunk).split(b"\n")
        for line in lines:
            peer.send(0, enet.Packet(bytes.fromhex(line.decode()), enet.PACKET_FLAG_RELIABLE))
