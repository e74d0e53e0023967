// The graph of X's expected score after each move.

const PLOT = { left: 32, top: 8, width: 260, height: 72 }; // within the viewBox in viewer.html

// The move numbers of each stretch between gaps, where a score is null.
function runsOf(scores) {
  const runs = [[]];
  scores.forEach((score, number) => (score === null ? runs.push([]) : runs.at(-1).push(number)));
  return runs.filter((run) => run.length);
}

function drawGraph(svg, { scores, remarks }, played, goTo) {
  const last = scores.length - 1;
  const x = (number) => PLOT.left + (PLOT.width * number) / last;
  const y = (score) => PLOT.top + PLOT.height * (1 - score / 100);
  svg.replaceChildren();
  for (const score of [0, 50, 100]) {
    draw(svg, "path", "grid", { d: `M${x(0)} ${y(score)}H${x(last)}` });
    draw(svg, "text", "score", { x: PLOT.left - 5, y: y(score) }, `${score}%`);
  }
  for (let number = 0; number <= last; number += last <= 10 ? 1 : 5 * Math.ceil(last / 50)) {
    draw(svg, "text", "", { x: x(number), y: y(0) + 11 }, number);
  }
  // Each side's colour fills the space between the curve and 50% while that side is ahead.
  for (const [mark, top] of [["X", y(100)], ["O", y(50)]]) {
    const half = { x: 0, y: top, width: "100%", height: PLOT.height / 2 };
    draw(draw(svg, "clipPath", "", { id: `half-${mark}` }), "rect", "", half);
  }
  for (const run of runsOf(scores)) {
    const points = run.map((number) => `${x(number)},${y(scores[number])}`).join(" ");
    const area = `${x(run[0])},${y(50)} ${points} ${x(run.at(-1))},${y(50)}`;
    for (const mark of "XO") draw(svg, "polygon", mark, { points: area, "clip-path": `url(#half-${mark})` });
    draw(svg, "polyline", "curve", { points });
  }
  draw(svg, "path", "cursor", { d: `M${x(played)} ${y(100) - 4}V${y(0) + 4}` });
  for (const [number, { basis }] of Object.entries(remarks)) {
    if (scores[number] === null) continue;
    draw(svg, "circle", basis, { cx: x(number), cy: y(scores[number]), r: 3 });
  }
  svg.onclick = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    goTo(Math.round(((at.x - PLOT.left) / PLOT.width) * last));
  };
}
