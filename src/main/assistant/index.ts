import type { ASSISTANT_API } from '../../shared/assistant-api.ts';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { Handlers } from '../api/connection.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { redact, secretsIn } from '../credentials/redact.ts';
import type { Projects } from '../projects/projects.ts';
import { suggestionFrom } from './commands.ts';
import { contextOf, describePlace, memoryPath, readMemory } from './context.ts';
import { chosenModel, setUpModel } from './model-setup.ts';
import { type ChatParts, ProjectChat } from './project-chat.ts';

const SUGGEST = `Answer with exactly one command for the user's shell that does what they ask, on one line.
Give nothing else: no explanation and no Markdown. Where the shell is not named, write for sh.`;

interface Parts extends Omit<ChatParts, 'harness' | 'redact'> {
  catalog: Catalog;
  projects: Projects;
}

type Place = { project: string; pane?: string | undefined };

/** Nothing here loads the SDK, or starts a process, before the assistant is used. */
export function createAssistant(given: Parts): Pick<Handlers, keyof typeof ASSISTANT_API> {
  const { accounts, catalog, lifecycle, machines, projects, sessions, settings } = given;
  const { local } = machines;
  const harness = catalog.roster.find(({ sharesAssistant }) => sharesAssistant);
  if (!harness) throw new Error('No harness shares the assistant.');

  async function withoutSecrets(texts: string[]): Promise<string[]> {
    const keys = await accounts.allKeys(local.login.env).catch((error) => {
      throw new ReinsError(
        'refused',
        `Nothing was sent, because your stored keys cannot be read, to be left out. ${messageOf(error)}`,
      );
    });
    const values = [...keys, ...[local, ...machines.remotes()].flatMap(({ login }) => secretsIn(login.env))];
    return redact(
      texts,
      { values, tokenHashes: sessions.live().map(({ record }) => record.launch.tokenHash) },
      Infinity,
    );
  }

  const parts = { ...given, harness, redact: withoutSecrets };
  const chats = new Map<string, ProjectChat>();
  function chatOf(name: string): ProjectChat {
    const project = projects.get(name);
    const chat = chats.get(project.id) ?? new ProjectChat(project, parts);
    chats.set(project.id, chat);
    return chat;
  }
  sessions.removed.on(({ record }) => record.isChat && chats.get(record.projectId)?.worker.end());

  async function contextFor(place: Place): Promise<string | null> {
    if (settings.require().assistant.privacy) return null;
    const project = projects.get(place.project);
    const pane = place.pane === undefined ? undefined : sessions.get(place.pane);
    await local.login.settled();
    const [where, memory] = await Promise.all([
      describePlace(
        machines.get(project.host),
        project,
        pane?.record.projectId === project.id ? pane : undefined,
      ),
      readMemory(local, chatOf(project.id).folder),
    ]);
    return (await withoutSecrets([contextOf(where, memory)])).join('');
  }

  return {
    'assistant.setUp': (input) => setUpModel(parts, input),
    'assistant.models'({ provider }) {
      const [project] = projects.all();
      return project && provider !== 'compatible' ? chatOf(project.id).worker.call('models', provider) : [];
    },
    'assistant.chat': ({ project }) => chatOf(project).read(),
    'assistant.send': ({ text, ...place }) => chatOf(place.project).send(text, () => contextFor(place)),
    'assistant.stop': ({ project }) => chatOf(project).stop(),
    'assistant.clear': ({ project }) => chatOf(project).clear(),
    'assistant.toTerminal': async ({ project, ...how }) =>
      (await lifecycle.resume({ id: chatOf(project).release().id, conversation: 'exact', ...how })).view,
    'assistant.context': contextFor,
    async 'assistant.memory'({ project }) {
      const { folder } = chatOf(project);
      return { path: memoryPath(folder), text: await readMemory(local, folder) };
    },
    'assistant.remember': ({ project, text }) => local.writeFile(memoryPath(chatOf(project).folder), text),
    async 'assistant.suggest'({ words, ...place }) {
      await local.login.settled();
      const model = await chosenModel(parts, local.login.env);
      const [[text = ''], context] = await Promise.all([withoutSecrets([words]), contextFor(place)]);
      const system = context === null ? SUGGEST : `${SUGGEST}\n\n${context}`;
      const answer = await chatOf(place.project)
        .worker.call('complete', { model, system, text })
        .catch(async (error) => {
          throw new ReinsError('refused', (await withoutSecrets([messageOf(error)])).join(''));
        });
      return suggestionFrom(answer);
    },
  };
}
