import type { FormatPlugin } from '../operations/plugin';
import { dottasks } from './dottasks/format';

export const formats: readonly FormatPlugin[] = [dottasks];
