import { type JsonObject, type ReviewAdapter, stringAt } from '@reins/harness-sdk';

const READING = ['view', 'grep', 'glob', 'web_fetch', 'report_intent'];

export const review: ReviewAdapter = {
  events: { edit: 'postToolUse', stop: 'agentStop' },
  onlyReads: (payload) => READING.includes(stringAt(payload, 'toolName') ?? ''),
  answer: (moment, text): JsonObject =>
    moment === 'edit' ? { additionalContext: text } : { decision: 'block', reason: text },
};
