// The usage page, after a year in which each model was called every day.

import { growing, inRounds, timed, timedClick } from "../../stopwatch.js";
import { desktop } from "../../windows.js";

export const unit = "models a day";
export const sizes = [4, 40];

export async function measure(part, models) {
  const { computer, inBobbin } = await desktop(part);
  computer.sql(`INSERT INTO spending
    SELECT date('now', -day.value || ' days'), 'Agent ' || (model.value / 2), 'local', 'model-' || model.value,
           1000 + (day.value * model.value * 7919) % 900000, 100 + day.value * 31, (day.value % 17) / 9.0, 0
    FROM generate_series(0, 364) AS day, generate_series(1, ${models}) AS model`);
  return inBobbin([], (window) => {
    const chooseYear = () => window.choose("Period", "Past 365 days");
    return inRounds({
      "Open Settings": () => timedClick(window, "Settings", "h1", "Settings"),
      "Open the usage page": () => growing(timedClick(window, "Show the usage", ".bars")),
      "Show a year's usage": () => growing(timed(window, chooseYear, ".bars > :nth-child(365)")),
    });
  });
}
