// One player: it plays the plan's track, or in Try it a track of the reader's own.
function startPlayer(place, plan) {
  const root = place.attachShadow({ mode: "open" }); // keeps its styles and the page's apart
  root.innerHTML = plan.html;
  const part = (name) => root.querySelector("." + name);
  const board = makeBoard(part("maze"), plan);
  const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

  function extend(track, move, given) {
    const next = given || track.states.at(-1).map((square) => plan.after[move][square]);
    track.moves.push(move);
    track.states.push([...new Set(next)]);
  }
  const newTrack = () => ({ moves: [], states: [plan.given[0]] });
  const planned = newTrack(), attempt = newTrack();
  plan.moves.forEach((move, done) => extend(planned, move, plan.given[done + 1]));
  let track = planned, position = 0, stopAt = 0, clock = null;
  const last = () => track.moves.length;
  const isTrying = () => track !== planned;
  const isOver = (state) => plan.endings.includes(String(state));
  const named = (square) => `(${plan.squares[square].join(", ")})`;
  const prefersStill = () => matchMedia("(prefers-reduced-motion)").matches;

  function comparison(count) {
    const extra = count - planned.moves.length, done = `Done in ${counted(count, "move")}`;
    if (!isOver(planned.states.at(-1))) return `${done}.`;
    const rival = plan.isShortest ? "the shortest plan" : "the plan shown";
    if (!extra) return `${done}: as few as ${rival}!`;
    return `${done}: ${Math.abs(extra)} ${extra > 0 ? "more" : "fewer"} than ${rival}.`;
  }

  function inWords(step) {
    const state = track.states[step], left = `${counted(state.length, "square")} left.`;
    if (isTrying()) {
      return isOver(state) ? comparison(step) : `Your moves: ${step}. ${left}`;
    }
    const move = track.moves[step - 1] || "no move explains this step";
    const going = position > step && track.moves[step];
    let when = step ? `Move ${step} of ${last()}: ${move}` : "Start";
    if (going) when = `${step ? `After move ${step} of ${last()}` : "Start"}, going ${going}`;
    const words = `${when}. ${left}`;
    if (!part("boxed").checked || !plan.estimates.length) return words;
    return `${words}\nh: ${plan.estimates[step]}, by ${plan.hName}. Moves left: ${last() - step}.`;
  }

  function news(step) {
    const state = track.states[step];
    const hasEnded = isTrying() || (step === last() && track.moves.every(Boolean));
    if (state.length !== 1 || !hasEnded) return "";
    const knows = `The robot knows that it is on ${named(state[0])}.`;
    const mustWalk = isTrying() && plan.goal !== null && !isOver(state);
    return mustWalk ? `${knows} Now walk to the goal, ${named(plan.goal)}.` : knows;
  }

  function draw() {
    const step = Math.floor(position); // the words change as the dots land
    board.draw(track, position, part("boxed").checked);
    part("status").textContent = inWords(step);
    part("news").textContent = news(step);
    const words = part("words").textContent.trim();
    if (part("spoken").textContent !== words) part("spoken").textContent = words; // once a move
    part("scrubber").value = position;
    part("scrubber").setAttribute("aria-valuetext", words);
    part("toggle").textContent = position < stopAt ? "Pause" : "Play";
  }

  function tick(now) {
    const movesPerSecond = isTrying() ? 6 : 2 ** (part("speed").value / 10);
    const seconds = Math.min(Math.max(now - clock, 0) / 1000, 0.1); // a hidden tab gets no ticks
    position = Math.min(position + movesPerSecond * seconds, stopAt);
    clock = position < stopAt ? now : null;
    if (clock !== null) requestAnimationFrame(tick);
    draw();
  }

  function runTo(end) {
    stopAt = Math.min(end, last());
    if (clock === null) {
      clock = performance.now();
      requestAnimationFrame(tick);
    }
    draw();
  }

  function seek(to) {
    position = stopAt = Math.min(Math.max(to, 0), last());
    draw();
  }

  function drive(move) {
    if (!isTrying() || isOver(track.states.at(-1))) return;
    position = last() + 0.001; // any earlier move is over, and this one has begun
    extend(track, move);
    if (prefersStill()) seek(last());
    else runTo(last());
  }

  function takeBack(keep) {
    track.moves.length = Math.max(keep, 0);
    track.states.length = last() + 1;
    seek(last());
  }

  const actions = {
    toggle() {
      if (position < stopAt) return seek(position);
      if (position === last()) position = 0;
      runTo(last());
    },
    step() {
      if (position < stopAt && stopAt - position <= 1) position = stopAt; // no press is lost
      runTo(Math.floor(position) + 1);
    },
    back: () => seek(Math.ceil(position) - 1),
    restart() {
      const wasPaused = position === stopAt && position < last();
      seek(0);
      if (!wasPaused) runTo(last());
    },
    mode() {
      track = isTrying() ? planned : attempt;
      part("player").classList.toggle("trying", isTrying());
      part("mode").textContent = isTrying() ? "Watch" : "Try it";
      part("player").focus({ preventScroll: true });
      seek(isTrying() ? last() : 0);
    },
    undo: () => takeBack(last() - 1),
    again: () => takeBack(0),
  };
  for (const move in plan.compass) actions[move] = () => drive(move);
  for (const name in actions) part(name).onclick = actions[name];

  function giveKeysBack() {
    root.activeElement.blur();
    place.closest("[tabindex]")?.focus({ preventScroll: true }); // in a notebook, the cell
  }

  const alwaysKeys = { b: () => part("boxed").click(), f: board.followNext, t: actions.mode, escape: giveKeysBack };
  const watchKeys = {
    ...alwaysKeys, " ": actions.toggle, arrowright: actions.step, arrowleft: actions.back,
    home: () => seek(0), end: () => seek(last()),
  };
  const tryKeys = {
    ...alwaysKeys, backspace: actions.undo, home: actions.again,
    " ": () => {}, // or it would scroll the game away
    arrowup: actions.north, arrowright: actions.east, arrowdown: actions.south, arrowleft: actions.west,
  };

  function actionFor(event) {
    const target = root.activeElement;
    if (!target || !event.key || event.ctrlKey || event.metaKey || event.altKey) return undefined;
    if (target === part("speed") && event.key !== "Escape") return undefined;
    if (event.key === " " && target.matches("button, .boxed")) return undefined;
    return (isTrying() ? tryKeys : watchKeys)[event.key.toLowerCase()];
  }

  part("player").onkeydown = (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // a notebook has its own uses for these keys
    action();
  };
  // A control that the mouse has used would keep space and the arrows for itself.
  part("player").onclick = (event) => {
    if (event.detail) setTimeout(() => part("player").focus({ preventScroll: true }));
  };
  part("boxed").onchange = draw;
  part("scrubber").max = last();
  part("scrubber").oninput = (event) => seek(+event.target.value);
  part("scrubber").onchange = () => seek(Math.round(position)); // come to rest between moves

  let pressed = null;
  part("maze").onpointerdown = (event) => {
    pressed = event.isPrimary ? event : null; // a second finger makes it a pinch
    part("maze").setPointerCapture(event.pointerId);
  };
  part("maze").onpointerup = (event) => {
    if (!pressed) return;
    const dx = event.clientX - pressed.clientX, dy = event.clientY - pressed.clientY;
    if (Math.hypot(dx, dy) < 20) board.followNearest(event);
    else if (Math.abs(dx) > Math.abs(dy)) drive(dx > 0 ? "east" : "west");
    else drive(dy > 0 ? "south" : "north");
    pressed = null;
  };

  const most = plan.given[0].length, sizes = planned.states.map((state, done) => [done, most - state.length]);
  part("chart").setAttribute("viewBox", `0 0 ${last()} ${most}`);
  part("chart").firstChild.setAttribute("d", `M0 ${most}L${sizes.join("L")}V${most}`);
  for (const words of root.querySelectorAll(".about-goal")) words.hidden = plan.goal === null;
  part("about-notebook").hidden = !plan.inNotebook;
  part("player").classList.toggle("has-h", plan.estimates.length > 0);
  part("maze").style.setProperty("--rows", plan.height);
  draw();
  if (!plan.moves.length) { // there is nothing to watch
    actions.mode();
    part("mode").hidden = true;
    delete tryKeys.t;
  }

  if (plan.inNotebook) {
    part("title").textContent = plan.title;
    // JupyterLab sees each key before we do, and is to pass over ours, and stray letters: d d deletes a cell.
    const isOurs = (event) => {
      if (event.ctrlKey || event.metaKey || event.key === "Enter") return false;
      return Boolean(actionFor(event)) || event.key?.length === 1 || root.activeElement === part("speed");
    };
    const claim = (event) => place.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
    place.addEventListener("focusin", () => addEventListener("keydown", claim, true));
    place.addEventListener("focusout", () => removeEventListener("keydown", claim, true));
  }

  // Play when it first comes into view, unless the reader has begun or prefers things still.
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    if (!prefersStill()) runTo(last());
  }, { threshold: 0.5 });
  watcher.observe(part("maze"));
  for (const use of ["keydown", "pointerdown"]) root.addEventListener(use, () => watcher.disconnect(), true);
}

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
  const centreOf = (square) => [plan.squares[square][0] + 0.5, plan.height - 0.5 - plan.squares[square][1]];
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
    const [x, y] = centreOf(square), [dx, dy] = plan.compass[moveNow()] || [0, 0];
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
    svg.querySelector(".halo").setAttribute("d", state.length <= plan.few ? asDots(state.map(pointOf)) : "");
  }

  function drawBox(state) {
    const [left, right, top, foot] = boundsOf(state.map(pointOf));
    box.setAttribute("d", state.length ? `M${left} ${top}H${right}V${foot}H${left}z` : "");
  }

  function drawRobot() {
    const squares = followed === null ? [] : trailFrom(followed), here = squares.slice(-1).map(pointOf);
    const points = [...squares.map(centreOf), ...here];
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

