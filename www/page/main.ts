import { instantiate } from '../engine/load';
void instantiate().then(({ Engine }) => document.body.append(JSON.stringify(new Engine().snapshot())));
