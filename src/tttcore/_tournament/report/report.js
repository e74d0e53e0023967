// A name or a score in the tables lists its games.

for (const link of document.querySelectorAll("[data-players]")) {
  link.onclick = () => {
    const [player, against] = JSON.parse(link.dataset.players);
    goTo({ player, against });
    byId("games-heading").scrollIntoView();
  };
}
byId("no-games").append(" A pair whose result is computed exactly plays none.");
// A shared link opens at its game, which is below the tables.
if (location.hash) byId("games-heading").scrollIntoView();
if (location.hash && view.game) revealBoard();
