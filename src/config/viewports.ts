import { z } from 'zod';

export const throttlingSchema = z.strictObject({
  rttMs: z.number().min(0).max(5000).describe('Round-trip time.'),
  downKbps: z.number().min(50).nullable().describe('Download speed; null for no limit.'),
  upKbps: z.number().min(50).nullable().describe('Upload speed; null for no limit.'),
  cpuSlowdown: z.number().min(1).max(20).describe('How many times slower the CPU runs.'),
});

export type Throttling = z.infer<typeof throttlingSchema>;

export const viewportSchema = z.strictObject({
  label: z.string().regex(/^[a-z0-9][a-z0-9-]*$/, 'Use lower-case letters, digits and hyphens.'),
  width: z.int().min(200).max(7680),
  height: z.int().min(200).max(4320),
  deviceScaleFactor: z.number().min(1).max(4).default(1),
  mobile: z.boolean().default(false).describe('Touch, a mobile user agent and phone throttling.'),
});

export type Viewport = z.infer<typeof viewportSchema> & { throttling: Throttling };

// Lighthouse's figures. It has no tablet; ours is a tablet's screen on the phone's network and CPU.
const SLOW_4G: Throttling = { rttMs: 150, downKbps: 1638.4, upKbps: 750, cpuSlowdown: 4 };
const BROADBAND: Throttling = { rttMs: 40, downKbps: 10240, upKbps: null, cpuSlowdown: 1 };
export const UNTHROTTLED: Throttling = { rttMs: 0, downKbps: null, upKbps: null, cpuSlowdown: 1 };

export const PRESET_SCREENS = {
  phone: { label: 'phone', width: 412, height: 823, deviceScaleFactor: 1.75, mobile: true },
  tablet: { label: 'tablet', width: 768, height: 1024, deviceScaleFactor: 2, mobile: true },
  desktop: { label: 'desktop', width: 1350, height: 940, deviceScaleFactor: 1, mobile: false },
} as const;

export function withThrottling(
  screen: z.infer<typeof viewportSchema>,
  overrides: Partial<Throttling> = {},
): Viewport {
  return { ...screen, throttling: { ...(screen.mobile ? SLOW_4G : BROADBAND), ...overrides } };
}
