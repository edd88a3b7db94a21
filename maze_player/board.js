// Draw the dots. page.py says where each square goes and how dots move; this only follows that.
// A square is a number here. A track is some moves, and the belief states before and after each.
// position counts moves: 2.5 is halfway through the third.
function makeBoard(svg, plan) {
  // All the dots that move alike are one path, so even thousands of them play smoothly.
  function addPath(name) {
    const path = svg.appendChild(svg.querySelector(".dots").cloneNode());
    path.setAttribute("class", name);
    return path;
  }
  const [gliding, bumping, merging] = ["dots", "dots", "dots"].map(addPath);
  const [box, trail, robot] = ["box", "trail", "robot"].map(addPath);
  const asDots = (points) => points.map(([x, y]) => `M${+x.toFixed(2)} ${+y.toFixed(2)}h0`).join("");
  let track, position, followed = null; // followed is the square that one robot started on

  function curve(name) {
    const samples = plan.curves[name];
    const at = (position % 1) * (samples.length - 1), before = Math.floor(at);
    return samples[before] + (samples[before + 1] - samples[before]) * (at - before);
  }

  const stateNow = () => track.states[Math.floor(position)];
  const moveNow = () => (position % 1 ? track.moves[Math.floor(position)] : null);
  const isBlocked = (square) => !moveNow() || plan.after[moveNow()][square] === square;

  function pointOf(square) {
    const [x, y] = plan.centres[square], [dx, dy] = plan.compass[moveNow()] || [0, 0];
    const distance = curve(isBlocked(square) ? "bump" : "glide");
    return [x + dx * distance, y - dy * distance]; // on a page, y counts downward
  }

  function trailFrom(start) {
    const squares = [start];
    for (const move of track.moves.slice(0, Math.floor(position))) {
      if (move) squares.push(plan.after[move][squares.at(-1)]);
    }
    return squares;
  }

  function drawDots(state) {
    const free = state.filter((s) => !isBlocked(s)), blocked = state.filter(isBlocked);
    const arriving = new Set(free.map((s) => plan.after[moveNow()][s]));
    gliding.setAttribute("d", asDots(free.map(pointOf)));
    bumping.setAttribute("d", asDots(blocked.filter((s) => !arriving.has(s)).map(pointOf)));
    merging.setAttribute("d", asDots(blocked.filter((s) => arriving.has(s)).map(pointOf)));
    merging.setAttribute("stroke-width", 0.56 * curve("swell"));
  }

  function drawBox(state) {
    const [left, right, top, foot] = boundsOf(state.map(pointOf));
    box.setAttribute("d", state.length ? `M${left} ${top}H${right}V${foot}H${left}z` : "");
  }

  function drawRobot() {
    const squares = followed === null ? [] : trailFrom(followed), here = squares.slice(-1).map(pointOf);
    const points = [...squares.map((s) => plan.centres[s]), ...here];
    trail.setAttribute("d", points.length ? "M" + points.join("L") : "");
    robot.setAttribute("d", asDots(here));
  }

  function follow(square) {
    const start = track.states[0].find((each) => trailFrom(each).at(-1) === square);
    const isFollowed = followed !== null && trailFrom(followed).at(-1) === square;
    followed = isFollowed || start === undefined ? null : start;
    drawRobot();
  }

  return {
    draw(newTrack, newPosition, isBoxed) {
      [track, position] = [newTrack, newPosition];
      drawDots(stateNow());
      drawBox(isBoxed ? stateNow() : []);
      drawRobot();
    },
    followNext: () => follow(stateNow()[stateNow().indexOf(trailFrom(followed).at(-1)) + 1]),
    followNearest(event) { // a finger is wider than a dot
      const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      const away = (s) => Math.hypot(pointOf(s)[0] - at.x, pointOf(s)[1] - at.y);
      const nearest = [...stateNow()].sort((a, b) => away(a) - away(b))[0];
      const reach = Math.max(1, 40 / svg.getScreenCTM().a);
      follow(nearest !== undefined && away(nearest) < reach ? nearest : undefined);
    },
  };
}

function boundsOf(points) {
  return [0, 1].map((axis) => points.map((point) => point[axis])).flatMap((v) => [Math.min(...v), Math.max(...v)]);
}

