"""Part of the fingerprint of the file beside it."""

import random


def pick(moves):
    return random.choice(moves[:3])
