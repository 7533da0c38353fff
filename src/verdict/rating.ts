/** Where a vital lies against the limits by which the field calls it good or poor. */
export function ratingOf(value: number, [good, poor]: readonly [good: number, poor: number]) {
  return value <= good ? 'good' : value <= poor ? 'needs improvement' : 'poor';
}
