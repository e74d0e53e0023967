if (games.length === 1 && (games[0].X || games[0].O)) {
  document.title = `${games[0].X ?? "X"} \u2013 ${games[0].O ?? "O"}`;
}
