import type { Command } from 'commander';

export function addHistoryCommands(_: Command): void {}
