/** The interview's way to a person. Each question rejects when they interrupt it. */
export interface Dialogue {
  announce(heading: string): void;
  /** Never empty: with no text of their own, the person takes the suggestion. */
  ask(question: { question: string; suggestion?: string; alternatives?: string[] }): Promise<string>;
  /** Returns the change that the person asks for, or nothing when they approve. */
  review(title: string, text: string): Promise<string | undefined>;
  confirm(question: string): Promise<boolean>;
}
