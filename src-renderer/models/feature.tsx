import './models.css';
import { Sparkles } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { openSettings } from '../shell/workspace';
import { LocalModels } from './LocalModels';
import { ModelsPage } from './ModelsPage';

export const feature: Feature = {
  order: 1,
  Welcome: LocalModels,
  settings: {
    id: 'models',
    title: 'Models',
    icon: Sparkles,
    Page: ModelsPage,
    keywords: 'ai llm planner',
    entries: {
      Preset: 'provider openai anthropic claude gemini qwen ollama openrouter',
      'Wire format': 'protocol provider compatible',
      Address: 'base url endpoint server host',
      'Model name': 'id choose llm',
      'API key': 'token secret credentials',
      Family: 'coordinates convention',
      Proxy: 'socks http network company',
      'Longest side of a picture': 'image screenshot size resolution max',
      'Test connection': 'check ping',
      Calibrate: 'calibration accuracy aim offset',
      'Locate with another model': 'locator separate grounding',
      Thinking: 'reasoning effort',
      'Longest reply, tokens': 'max maximum output length',
      Shrink: 'scale downscale image screenshot factor',
      'Time-out, seconds': 'request slow wait',
      Retries: 'retry attempts rate limit',
    },
  },
  actions: [
    {
      title: 'Set up or calibrate a model',
      menu: 'View',
      run: () => openSettings('models'),
    },
  ],
};
