/**
 * The order in which the sides start in a round: AB, BA, AB... for two sides.
 * For more it is a Williams design, in which each side takes each place, and follows each other
 * side, equally often. Every order is followed by its mirror, which cancels a steady drift.
 */
export function orderOfRound<Side>(sides: readonly Side[], round: number): Side[] {
  const count = sides.length;
  const turn = Math.max(0, round - 1);
  const shift = count > 2 ? Math.floor(turn / 2) : 0;
  const order = sides.map((_, place) => {
    const zigzag = place % 2 === 1 ? (place + 1) / 2 : count - place / 2;
    return sides[(zigzag + shift) % count] as Side;
  });
  return turn % 2 === 0 ? order : order.reverse();
}
