import { call, coalesced } from "../api/call";
import type {
  Attachment,
  Failure,
  FileSource,
  Overrides,
  ProjectId,
  Recipient,
  SavedDraft,
  Sent,
  ThreadId,
} from "../api/types";

export const noOverrides = (): Overrides => ({
  agent: null,
  model: null,
  effort: null,
  instructions: "",
  handed_over: false,
});

/** What the user is writing in one thread, saved as they type. */
export class Draft {
  readonly loaded: Promise<unknown>;

  /** For the thread that this begins. */
  beginning = $state({ folder: null as string | null, project: null as ProjectId | null, temporary: false });
  attachments = $state.raw<Attachment[]>([]);
  /** How many lots of files are still being read. */
  reading = $state(0);
  overrides = $state(noOverrides());

  #text = $state("");
  readonly #thread: ThreadId | null;
  /** The engine takes commands in any order, so those that touch the draft wait for each other. */
  #turn: Promise<unknown>;

  constructor(thread: ThreadId | null, read?: SavedDraft) {
    this.#thread = thread;
    // Keys that were pressed before it arrived come after it.
    this.#turn = this.loaded = Promise.resolve(read ?? call("draft", { thread })).then((saved) => {
      [this.#text, this.attachments] = [saved.text + this.#text, saved.attachments];
    });
  }

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    void this.#save();
  }

  /** The text leaves the box at once, and comes back if it cannot be sent. */
  async send(recipient: Recipient): Promise<Sent> {
    const text = this.#text;
    this.#text = "";
    try {
      const outgoing = {
        thread: this.#thread,
        recipient: this.#thread ? null : recipient,
        ...this.beginning,
        overrides: this.overrides,
        text,
      };
      const sent = await this.#inTurn(() => call("send", { outgoing }));
      [this.attachments, this.overrides] = [[], noOverrides()];
      // What was typed meanwhile belongs to the thread that has just begun.
      if (!this.#thread && this.#text) {
        await call("save_draft", { thread: sent.thread, text: this.#text });
        this.text = "";
      }
      return sent;
    } catch (error) {
      this.text = text + this.#text;
      throw error;
    }
  }

  async takeBack(thread: ThreadId, message: string): Promise<void> {
    ({ text: this.#text, attachments: this.attachments } = await this.#inTurn(() =>
      call("take_back", { thread, message }),
    ));
  }

  async attach(server: string, uri: string): Promise<void> {
    this.attachments = (
      await this.#inTurn(() => call("attach_resource", { thread: this.#thread, server, uri }))
    ).attachments;
  }

  /** Returns why some could not be attached. Typing goes on meanwhile. */
  async attachFiles(source: FileSource): Promise<Failure[]> {
    this.reading++;
    try {
      const failures = await call("attach_files", { thread: this.#thread, source });
      this.attachments = (await this.#inTurn(() => call("draft", { thread: this.#thread }))).attachments;
      return failures;
    } finally {
      this.reading--;
    }
  }

  /** A text that cannot be attached goes into the box. */
  async attachText(text: string): Promise<void> {
    this.reading++;
    try {
      this.attachments = (await this.#inTurn(() => call("attach_text", { thread: this.#thread, text }))).attachments;
    } catch {
      this.text += text;
    }
    this.reading--;
  }

  async detach(name: string): Promise<void> {
    this.attachments = (await this.#inTurn(() => call("detach", { thread: this.#thread, name }))).attachments;
  }

  readonly #save = coalesced(async () => {
    // The draft of a new thread would outlast a temporary one.
    await this.#inTurn(() =>
      call("save_draft", { thread: this.#thread, text: this.beginning.temporary ? "" : this.#text }),
    );
  });

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work, work);
    this.#turn = done;
    return done;
  }
}
