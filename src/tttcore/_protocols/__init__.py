"""The engine protocols, Gomocup and st3p, from both ends."""
