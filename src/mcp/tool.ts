import { z } from 'zod';
import type { WarmEngine } from '../compare/warm-engine.ts';
import type { Brief } from '../report/briefs/brief.ts';
import type { RunContext } from '../system/context.ts';

/** A workflow as an agent calls it. The server makes a job of each call. */
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  /** It builds and serves by itself, so it needs the copies and ports that the warm sides hold. */
  opensOwnSides?: boolean;
  /** It runs none of the user's commands and loads no page. */
  isOffline?: boolean;
  run(input: z.output<z.ZodObject<Shape>>, context: RunContext, engine: WarmEngine): Promise<Brief>;
}

export function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition as Tool;
}

/** Over MCP a config is always a file. */
export const config = z.string().min(1).optional().describe('Default: the nearest cwv.config.*');
