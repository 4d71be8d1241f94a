import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import path from 'node:path'
import ts from 'typescript-eslint'

const data = ['src/errors', 'src/types', 'src/values', 'src/vector']
const connector = [...data, 'src/spi']
const planning = [...connector, 'src/functions']

/** What each folder may import besides itself. The longest matching folder decides; tests may import anything. */
const layers = {
  'src/errors': [],
  'src/sql': ['src/errors'],
  'src/types': ['src/errors'],
  'src/values': ['src/errors', 'src/types'],
  'src/vector': ['src/errors', 'src/types', 'src/values'],
  'src/spi': data,
  'src/codegen': data,
  'src/functions': [...data, 'src/codegen'],
  'src/planner': planning,
  'src/analyzer': [...planning, 'src/sql', 'src/planner'],
  'src/executor': [...planning, 'src/codegen', 'src/planner'],
  'src/session': [...planning, 'src/sql', 'src/planner', 'src/analyzer', 'src/executor'],
  'src/app': ['src', 'protocol', 'connectors'],
  'src/testing': ['src', 'protocol', 'connectors'],
  protocol: [...connector, 'src/session'],
  connectors: [...connector, 'connectors'],
  'connectors/storage': connector,
  'connectors/metastore': connector,
  'connectors/formats': [...connector, 'connectors/storage'],
  conformance: [],
  bench: ['conformance'],
}

const isWithin = (file, folder) => !path.relative(path.join(import.meta.dirname, folder), file).startsWith('..')

const oneWay = {
  create(context) {
    const own = Object.keys(layers).findLast((folder) => isWithin(context.filename, folder))
    const check = ({ source }) => {
      if (!own || !source?.value?.startsWith('.')) return
      const target = path.resolve(path.dirname(context.filename), source.value)
      if ([own, ...layers[own]].some((folder) => isWithin(target, folder))) return
      context.report({ node: source, message: `${own} may import only from: ${layers[own].join(', ') || 'itself'}` })
    }
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check }
  },
}

export default defineConfig(
  { ignores: ['dist', 'data', '.cache'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    plugins: { layers: { rules: { 'one-way': oneWay } } },
    rules: {
      'layers/one-way': 'error',
      'no-new-func': 'error',
      'no-eval': 'error',
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.test.ts'], rules: { 'layers/one-way': 'off' } },
)
