/** Something for the user to put right. Its message is one line that says all there is to say. */
export class StartupError extends Error {}

/** Runs one step of starting, and says in any failure what the step was about. */
export async function about<T>(subject: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step()
  } catch (error) {
    throw new StartupError(`${subject}: ${(error as Error).message}`, { cause: error })
  }
}
