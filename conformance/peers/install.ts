// Where peers come from. Every function here does nothing the second time.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { cachedFolder, scratchFolder } from './folders.js'
import { run } from './processes.js'

const DEBIAN_PACKAGES = {
  java: 'default-jdk-headless',
  javac: 'default-jdk-headless',
  jar: 'default-jdk-headless',
  mvn: 'maven',
  psql: 'postgresql-client',
  python3: 'python3-venv',
}

const PYTHON_PACKAGES = ['moto[server]==5.2.7', 'boto3==1.45.11', 'pyarrow==27.0.0']

const isOnPath = (name: string) =>
  (process.env.PATH ?? '').split(path.delimiter).some((folder) => existsSync(path.join(folder, name)))

/** The name of a program of the system's, once it can be run. Only root on Debian gets a missing one installed. */
export async function systemProgram(name: keyof typeof DEBIAN_PACKAGES): Promise<string> {
  if (isOnPath(name)) return name
  if (process.getuid?.() !== 0 || !isOnPath('apt-get')) {
    throw new Error(`Please install ${name}. On Debian it is in the package ${DEBIAN_PACKAGES[name]}.`)
  }
  const env = { DEBIAN_FRONTEND: 'noninteractive' }
  await run('apt-get', ['update'], { env })
  await run('apt-get', ['install', '--yes', '--no-install-recommends', DEBIAN_PACKAGES[name]], { env })
  return name
}

/** The home of a Java server from conda-forge. It runs on the system's Java, as conda-forge's is missing on Arm. */
export async function condaServer(name: string, version: string): Promise<string> {
  const prefix = await cachedFolder(`${name}-${version}`, (folder) => {
    if (!isOnPath('micromamba')) throw new Error(`Please install micromamba, which fetches ${name} from conda-forge.`)
    return run('micromamba', ['create', '-y', '-p', folder, '-c', 'conda-forge', '--no-deps', `${name}=${version}`])
  })
  return path.join(prefix, 'opt', name)
}

/** The path of a jar, given as `group:artifact:version`. */
export async function mavenJar(coordinates: string): Promise<string> {
  const name = coordinates.split(':').slice(1).join('-')
  const folder = await cachedFolder(name, async (target) => {
    const args = ['--batch-mode', 'dependency:copy', `-Dartifact=${coordinates}`, `-DoutputDirectory=${target}`]
    await run(await systemProgram('mvn'), args, { cwd: scratchFolder('maven') })
  })
  return path.join(folder, `${name}.jar`)
}

/** The path of a Python that has moto, boto3 and pyarrow. */
export async function python(): Promise<string> {
  const interpreter = (venv: string) => path.join(venv, 'bin', 'python')
  const name = PYTHON_PACKAGES.join('-').replace(/\[\w+\]|==/g, '')
  const venv = await cachedFolder(`python-${name}`, async (folder) => {
    await run(await systemProgram('python3'), ['-m', 'venv', folder])
    await run(interpreter(folder), ['-m', 'pip', 'install', '--disable-pip-version-check', ...PYTHON_PACKAGES])
  })
  return interpreter(venv)
}

/** The folder into which a package from PyPI has been unpacked, without what it depends on. */
export function pythonPackage(name: string, version: string): Promise<string> {
  return cachedFolder(`${name}-${version}`, async (folder) => {
    const options = ['--disable-pip-version-check', '--no-deps', '--only-binary=:all:', '--target', folder]
    await run(await python(), ['-m', 'pip', 'install', ...options, `${name}==${version}`])
  })
}
