const HOUR_MS = 3_600_000;

/** The height of the water in metres: the mean level plus one cosine for each constituent. */
export function heightAt({ meanLevel, constituents }, time) {
  const hours = time / HOUR_MS;
  return constituents.reduce(
    (height, { amplitude, degreesPerHour, phase }) =>
      height + amplitude * Math.cos(((degreesPerHour * hours - phase) * Math.PI) / 180),
    meanLevel,
  );
}
