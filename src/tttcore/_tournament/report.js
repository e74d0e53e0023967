// A name or a score in the tables lists its games.

for (const link of document.querySelectorAll("[data-players]")) {
  link.onclick = () => {
    const [player, against] = JSON.parse(link.dataset.players);
    goTo({ player, against });
    byId("games-heading").scrollIntoView();
  };
}
byId("no-games").append(" A pair whose result is computed exactly plays none.");
