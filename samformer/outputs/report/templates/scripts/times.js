// Times, in seconds: finding them and writing them.

// Browsers round the time that they are sent to, so a seek to an interaction's start may land just before it.
const SLACK = 0.002;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const isUnderWay = ({ start, end }, time) => start - SLACK <= time && time < end - SLACK;

/** The index of the last keyframe at or before `time`, or -1. */
function keyframeBefore(frames, time) {
  let [low, high] = [0, frames.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frames[middle].time <= time + SLACK) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function clock(time, decimals = 1) {
  // Interactions often start at a quarter second. Round that to even, as the terminal's table does.
  const rounded = Number((time % 1 === 0.25 ? time - SLACK : time).toFixed(decimals));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const seconds = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${seconds}` : `${minutes}:${seconds}`;
}

function lasting(seconds) {
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
