import { FileError, StreamopError } from "../core/errors.js";

const CAUSES: Record<string, [cause: string, fix?: string] | undefined> = {
  ENOENT: ["there is no such file or folder", "Check the path."],
  ENOTDIR: ["part of the path is not a folder", "Check the path."],
  EEXIST: ["a file is in the way", "Check the path."],
  EISDIR: ["it is a folder", "Name a file, or for output to a folder, use --out-dir."],
  EACCES: ["permission is denied", "Check the rights on the file and its folder."],
  EPERM: ["permission is denied", "Check the rights on the file and its folder."],
  EROFS: ["the file system is read-only", "Choose another place."],
  ENOSPC: ["there is no space left on the device", "Free some space, or choose another place."],
  EDQUOT: ["there is no space left in the quota", "Free some space, or choose another place."],
  EFBIG: ["the file has reached the largest size allowed", "Choose another place, or raise the limit."],
  EMFILE: ["too many files are open", "Raise the limit with ulimit -n."],
  ENAMETOOLONG: ["the name is too long"],
  ELOOP: ["its symbolic links go round in a circle", "Check the path."],
  ENXIO: ["nothing is at its other end"],
  EPIPE: ["its reader has left"],
};

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** `doing` is like "read imu.csv". */
export function fileError(doing: string, error: unknown): StreamopError {
  if (error instanceof StreamopError) return error;
  const [cause, fix] = CAUSES[codeOf(error) ?? ""] ?? [(error as Error).message];
  return Object.assign(new FileError(`cannot ${doing}: ${cause}`, fix), { code: codeOf(error) });
}

export function attempt<Result>(doing: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw fileError(doing, error);
  }
}
