// What each rule says, and what to do about it.
const RULES = {
  'swallowed-error': [
    'An error is caught and dropped, so the scenario passes when this step fails.',
    'Let the error through.',
  ],
  loop: [
    'A loop drives the page, so the sides may take different numbers of steps, or none.',
    'Write each step out.',
  ],
  branch: [
    'What happens next depends on the page or the side, so the sides may take different steps.',
    'Take the step always. Put the page in a known state with `beforeNavigate` or `reset`.',
  ],
  'fixed-sleep': [
    'A fixed sleep hides a slowdown that is shorter than it is, and checks nothing.',
    'Wait for what the step brings about, with `locator.waitFor()`.',
  ],
  'unstable-input': [
    'This value is random or comes from the clock, so no two loads get the same input.',
    'Use a constant, and `reset` if the site refuses the same one twice.',
  ],
  'missing-await': [
    'Nothing waits for this call, so the scenario can end before it has happened or failed.',
    'Put `await` before it.',
  ],
  'unannotated-step': [
    'This step has no annotation, so it is not timed and a failure cannot name it.',
    "Call `annotate('what it does')` before it.",
  ],
  'empty-capture': [
    'The screenshot shows nothing, so no visual change can be found.',
    'Capture a visible element, and mask only the parts of it that vary.',
  ],
  duplicate: ['This scenario repeats another.', 'Remove one, or make them differ.'],
  'other-page': [
    'The scenario starts on another page than it names.',
    'Name the page that it reaches, or sign in with `signIn` in the config.',
  ],
  'trial-failed': ['The scenario failed its trial run.', 'Mend the scenario or the page.'],
} as const;

export type Rule = keyof typeof RULES;

export interface Whereabouts {
  scenario: string;
  /** From the project's root. */
  filePath: string;
  line: number;
}

export function finding(rule: Rule, where: Whereabouts, detail?: string) {
  const [message, nextStep] = RULES[rule];
  return { rule, ...where, message: detail ? `${message} ${detail}` : message, nextStep };
}

export type Finding = ReturnType<typeof finding>;
