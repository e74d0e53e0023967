"""An engine for both protocols that takes the first free cell. It knows nothing of tttcore.

    moody.py FOLDER [HABIT...]

It writes each line that it gets to FOLDER/PID. A habit such as `say=HEX` has a value.
"""

import os
import re
import sys
import time

habits = dict(word.partition("=")[::2] for word in sys.argv[2:])
log = os.open(f"{sys.argv[1]}/{os.getpid()}", os.O_WRONLY | os.O_CREAT)
moves_made, deaf_until = 0, 0.0


def say(text):
    os.write(1, (text + {"cr": "\r", "crlf": "\r\n"}.get(habits.get("end"), "\n")).encode())


def commands():
    for line in sys.stdin:
        os.write(log, line.strip().encode() + b"\n")
        if time.monotonic() >= deaf_until:
            yield line.split()
    if "lingers" in habits:
        time.sleep(600)


def answer(move):
    global moves_made, deaf_until
    moves_made += 1
    if moves_made > int(habits.get("after", 0)):
        if "say" in habits:
            os.write(1, bytes.fromhex(habits["say"]))
        if "exits" in habits:
            sys.exit("out of cheese")
        while "floods" in habits:
            os.write(1, bytes.fromhex(habits["floods"]) * 1000)
        if "hangs" in habits:
            time.sleep(600)
    say(move)
    deaf_until = time.monotonic() + float(habits.get("deaf", 0))


def brain():
    width, taken = 0, set()
    for word, *rest in (lines := commands()):
        numbers = [int(number) for number in re.findall(r"\d+", " ".join(rest))]
        if word in habits.get("ignores", "").split(","):
            continue
        if word == "END" and "lingers" not in habits:
            return
        if word in ("START", "RECTSTART", "RESTART"):
            if "one-game" in habits and width:
                say("UNKNOWN")
            elif numbers and numbers[0] > 20:
                say("ERROR too large")
            else:
                width, taken = numbers[0] if numbers else width, set()
                say("OK\nready" if "banner" in habits else "OK")
        elif word == "ABOUT":
            time.sleep(float(habits.get("yawns", 0)))
            say(habits.get("about", 'name="moody"'))
        elif word in ("BEGIN", "TURN", "BOARD"):
            if word == "TURN":
                taken.add(tuple(numbers))
            while word == "BOARD" and (stone := next(lines)[0]) != "DONE":  # adds to the old board
                taken.add(tuple(map(int, stone.split(",")[:2])))
            x, y = next(p for n in range(999) if (p := (n % width, n // width)) not in taken)
            if "suggests" in habits:
                say(f"SUGGEST {x},{y}")
                assert next(lines) == ["PLAY", f"{x},{y}"]
            taken.add((x, y))
            answer(f"{x},{y}")


def stepper():
    for word, *rest in commands():
        if word == "quit" and "lingers" not in habits:
            return
        if word == "st3p" and int(rest[1]) <= int(habits.get("version", 2)):
            reply = f"st3p version {rest[1]} ok"
            say(f" {reply} ".replace(" ", " um ") if "wordy" in habits else reply)
        elif word == "identify":
            say("name moody")
            say("identify ok")
        elif word == "move":
            rows = re.sub(r"(\d+)(.)", lambda run: run[2] * int(run[1]), rest[0]).split("/")
            y, row = next((y, row) for y, row in enumerate(rows, 1) if "_" in row)
            answer(f"best {chr(ord('a') + row.index('_'))}{y}")


if "banner" in habits:
    say("Moody 1.0, loading")
stepper() if "st3p" in habits else brain()
