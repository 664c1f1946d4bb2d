import { createConnection } from 'vscode-languageserver/node';
import { formats } from '../src/formats/registry';
import { serve } from './server';

serve(createConnection(), formats);
