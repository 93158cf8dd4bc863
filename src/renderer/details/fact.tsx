import { CopyButton } from '../ui/copy-button.tsx';

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const moment = (time: number) => MOMENT.format(time);

