// The part of the config that says where real users' numbers come from.
import { z } from 'zod';

const address = z.url({ protocol: /^https?$/ });

const crux = z.strictObject({
  origin: address.describe('The public site, such as https://www.example.com. "www." matters.'),
  pages: z
    .array(z.string().min(1))
    .max(40)
    .default([])
    .describe('Paths to ask about, besides the site as a whole.'),
  devices: z
    .array(z.enum(['phone', 'desktop', 'tablet', 'all']))
    .min(1)
    .default(['phone', 'desktop'])
    .describe('The kinds of device to ask about. "all" is all of them together.'),
  keyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'Give the name of an environment variable, never the key itself.')
    .default('CRUX_API_KEY')
    .describe('The variable that holds the API key, in the environment, .env.local or .env.'),
  endpoint: address
    .default('https://chromeuxreport.googleapis.com')
    .describe('Where the API is. Change it only to go through a gateway.'),
});

export const fieldSettings = {
  field: z
    .strictObject({
      rumCommand: z
        .string()
        .min(1)
        .optional()
        .describe("A shell line that prints your own users' vitals as JSON or CSV."),
      windowDays: z
        .int()
        .min(1)
        .max(90)
        .default(7)
        .describe('How many days, ending yesterday (UTC), the output of rumCommand covers.'),
      crux: crux.optional().describe('Read the Chrome UX Report.'),
    })
    .prefault({})
    .describe('Where field data comes from.'),
};
