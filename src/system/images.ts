/** Loaded late, as many runs decode no picture. Its cache would only hold pictures we are done with. */
export async function loadSharp() {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp;
}
