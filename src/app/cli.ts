#!/usr/bin/env node
import { Command } from 'commander'
import { serveCommand } from './serve.js'
import { VERSION } from './version.js'

await new Command('lakewire')
  .description('A SQL server for Hive tables, speaking the Presto and Postgres protocols')
  .version(VERSION)
  .addCommand(serveCommand())
  .parseAsync()
