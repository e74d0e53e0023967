# A tttcore policy table. Each entry of moves is "position: cell to play".
# A position is a base-3 number: X is 2, O is 1, empty is 0, cell 1 comes first.
version: 1
shape: 3x3:3:gravity
strategy: hard
marks: [O]
moves: {
  2: 7,  # .../.../..X:3:gravity
  6: 5,  # .../.../.X.:3:gravity
  17: 5,  # .../.../OXX:3:gravity
  18: 9,  # .../.../X..:3:gravity
  25: 5,  # .../.../XXO:3:gravity
  65: 3,  # .../..X/O.X:3:gravity
  73: 4,  # .../..X/X.O:3:gravity
  89: 7,  # .../.O./.XX:3:gravity
  105: 9,  # .../.O./XX.:3:gravity
  152: 3,  # .../.OX/OXX:3:gravity
  160: 4,  # .../.OX/XXO:3:gravity
  322: 5,  # .../O.X/XXO:3:gravity
  497: 6,  # .../X../O.X:3:gravity
  505: 1,  # .../X../X.O:3:gravity
  530: 5,  # .../X.O/OXX:3:gravity
  584: 6,  # .../XO./OXX:3:gravity
  592: 1,  # .../XO./XXO:3:gravity
  800: 5,  # ..O/..X/OXX:3:gravity
  1280: 1,  # ..O/X.X/O.X:3:gravity
  1774: 1,  # ..X/O.X/X.O:3:gravity
  1861: 1,  # ..X/OOX/XXO:3:gravity
  1982: 1,  # ..X/X.O/O.X:3:gravity
  2069: 1,  # ..X/XOO/OXX:3:gravity
  4461: 7,  # .X./.O./.X.:3:gravity
  4472: 4,  # .X./.O./OXX:3:gravity
  4480: 4,  # .X./.O./XXO:3:gravity
  4769: 1,  # .X./OOX/OXX:3:gravity
  4777: 1,  # .X./OOX/XXO:3:gravity
  4956: 1,  # .X./XO./OX.:3:gravity
  4985: 3,  # .X./XOO/OXX:3:gravity
  7072: 5,  # O../X../XXO:3:gravity
  7120: 3,  # O../X.X/X.O:3:gravity
  7847: 5,  # O.O/X.X/OXX:3:gravity
  7855: 5,  # O.O/X.X/XXO:3:gravity
  8341: 5,  # O.X/O.X/XXO:3:gravity
  8549: 5,  # O.X/X.O/OXX:3:gravity
  11519: 6,  # OX./XO./OXX:3:gravity
  13438: 3,  # X../O.X/X.O:3:gravity
  13525: 2,  # X../OOX/XXO:3:gravity
  13646: 3,  # X../X.O/O.X:3:gravity
  13733: 3,  # X../XOO/OXX:3:gravity
  14173: 5,  # X.O/O.X/XXO:3:gravity
  14381: 5,  # X.O/X.O/OXX:3:gravity
  17837: 6,  # XX./OO./OXX:3:gravity
  17845: 6,  # XX./OO./XXO:3:gravity
}
