/** The keys of Presto's and Trino's Hive connectors that `config.ts` does not read, by what becomes of them. */

/** Expands `a.{b,c}` to `a.b` and `a.c`. */
function keys(list: string): string[] {
  return [...list.matchAll(/([^\s{]+)(?:\{([^}]*)\})?/g)].flatMap(([, stem, endings = '']) =>
    endings.split(',').map((ending) => stem + ending.trim()),
  )
}

/** They tune another engine's insides, or how it writes. No answer and no access depends on them here. */
export const IGNORED_KEYS: ReadonlySet<string> = new Set(
  keys(`
    cache.{base-directory, cache-quota-scope, default-cache-quota, enabled, max-cached-entries,
      max-in-memory-cache-size, ttl, type, validation-enabled}
    cache.alluxio.{async-write-enabled, config-validation-enabled, eviction-policy, eviction-retries, jmx-class,
      max-cache-size, metrics-domain, metrics-enabled, quota-enabled, shadow-cache-enabled, shadow-cache-window,
      timeout-duration, timeout-enabled, timeout-threads, ttl-check-interval, ttl-enabled, ttl-threshold}
    fs.{hadoop.enabled, native-s3.enabled, s3.enabled}
    fs.cache.{directories, enabled, max-disk-usage-percentages, max-sizes, page-size, preferred-hosts-count, ttl}
    hive.{adaptive-filter-reordering-enabled, assume-canonical-partition-keys, auto-purge, bucket-execution,
      bucket-function-type-for-exchange, bucket-writing, collect-column-statistics-on-write, compression-codec,
      copy-on-first-write-configuration-enabled, create-empty-bucket-files,
      create-empty-bucket-files-for-temporary-table, delete-schema-locations-fallback, delta-lake-catalog-name,
      dfs-timeout, domain-compaction-threshold, dynamic-filtering-probe-blocking-timeout,
      dynamic-filtering.wait-timeout, enable-parquet-batch-reader-verification, enable-parquet-dereference-pushdown,
      fail-fast-on-insert-into-immutable-partitions-enabled, file-splittable, file-status-cache-expire-time,
      file-status-cache-size, file-status-cache-tables, file-status-cache.max-retained-size, file-system-cache-ttl,
      file_renaming_enabled, force-local-scheduling, fs.cache.max-size, hide-delta-lake-tables, hudi-catalog-name,
      hudi-metadata-enabled, iceberg-catalog-name, ignore-absent-partitions, ignore-corrupted-statistics,
      ignore-table-bucketing, ignore-unreadable-partition, insert-existing-partitions-behavior,
      legacy-hive-view-translation, loose-memory-accounting-enabled, manifest-verification-enabled,
      materialized-view-missing-partitions-threshold, min-bucket-count-to-not-ignore-table-bucketing,
      minimum-assigned-split-weight, node-selection-strategy, optimize-mismatched-bucket-count,
      optimize-symlink-listing, optimized-reader.enabled, orc-compression-codec, order-based-execution-enabled,
      parallel-parsing-of-partition-values-enabled, parallel-partitioned-bucketed-writes,
      parquet-batch-read-optimization-enabled, parquet-column-index-filter-enabled,
      partial_aggregation_pushdown_enabled, partial_aggregation_pushdown_for_variable_length_datatypes_enabled,
      per-transaction-file-status-cache-maximum-size, per-transaction-file-status-cache.max-retained-size,
      per-transaction-metastore-cache-maximum-size, prefer-manifests-to-list-files, projection-pushdown-enabled,
      propagate-table-scan-sorting-properties, pushdown-filter-enabled, range-filters-on-subscripts-enabled,
      rcfile-optimized-writer.enabled, rcfile.time-zone, rcfile.writer.validate, respect-table-format,
      s3-file-system-type, single-statement-writes, size-based-split-weights-enabled, skip-deletion-for-alter,
      skip-target-cleanup-on-rollback, sorted-write-to-temp-path-enabled, sorted-writing, split-loader-concurrency,
      table-statistics-enabled, target-max-file-size, text.max-line-length, transaction-heartbeat-interval,
      transaction-heartbeat-threads, translate-hive-views, undo-metastore-operations-enabled,
      user-metastore-cache-maximum-size, user-metastore-cache-ttl, validate-bucketing, verbose-runtime-stats-enabled,
      write-validation-threads, writer-sort-buffer-size, zstd-jni-decompression-enabled}
    hive.cache.{bookkeeper-port, data-transfer-port, disk-usage-percentage, enabled, location, read-mode,
      start-server-on-coordinator, ttl}
    hive.dfs.{connect.max-retries, connect.timeout, domain-socket-path, ipc-ping-interval, replication,
      require-hadoop-native, verify-checksum}
    hive.hive-views.{enabled, legacy-translation}
    hive.max-{buckets-for-grouped-execution, concurrent-file-renames, concurrent-file-system-operations,
      concurrent-metastore-drops, concurrent-metastore-updates, concurrent-zero-row-file-creations,
      global-split-iterator-threads, initial-split-size, initial-splits, metadata-updater-threads, open-sort-files,
      outstanding-splits, outstanding-splits-size, parallel-parsing-concurrency, partition-drops-per-query,
      partitions-for-eager-load, partitions-per-scan, partitions-per-writers, sort-files-per-bucket,
      split-iterator-threads, split-size, splits-per-second}
    hive.metastore{-cache-maximum-size, -cache-scope, -cache-ttl, -cache.cache-missing, -cache.cache-partitions,
      -refresh-interval, -refresh-max-threads, -stats-cache-ttl, -timeout, .partition-batch-size.max,
      .partition-batch-size.min}
    hive.metastore.glue.{assume-canonical-partition-keys, get-partition-threads, max-connections, partitions-segments,
      read-statistics-threads, skip-archive, write-statistics-threads}
    hive.orc.{bloom-filters.enabled, default-bloom-filter-fpp, lazy-read-small-ranges, max-buffer-size,
      max-merge-distance, max-read-block-size, nested-lazy, optimized-writer.enabled, read-legacy-short-zone-id,
      stream-buffer-size, time-zone, tiny-stripe-threshold, use-column-names}
    hive.orc.writer.{compression-level, dictionary-max-memory, max-compression-buffer-size, row-group-max-rows,
      string-statistics-limit, stripe-max-rows, stripe-max-size, stripe-min-size, use-legacy-version-number,
      validation-mode, validation-percentage, writer-identification}
    hive.parquet.{fail-on-corrupted-statistics, max-read-block-size, optimized-writer.enabled, pushdown-filter-enabled,
      writer.block-size, writer.page-size}
    hive.partition-{cache-column-count-limit, cache-validation-percentage, filtering-from-metastore-enabled,
      lease-duration, projection-enabled, statistics-based-optimization-enabled, statistics-sample-size,
      use-column-names, versioning-enabled}
    hive.s3.{connect-ttl, max-backoff-time, max-client-retries, max-connections, max-retry-time,
      multipart.min-file-size, multipart.min-part-size, pin-client-to-current-region, staging-directory, storage-class,
      streaming.enabled, streaming.part-size, user-agent-prefix}
    hive.s3select-pushdown.{enabled, experimental-textfile-pushdown-enabled, max-connections}
    hive.temporary-{staging-directory-enabled, staging-directory-path, table-compression-codec, table-schema,
      table-storage-format}
    jmx.base-name
    orc.{expected-file-tail-size, file-tail-cache-enabled, file-tail-cache-size, file-tail-cache-ttl-since-last-access,
      row-group-index-cache-enabled, row-group-index-cache-size, row-group-index-cache-ttl-since-last-access,
      stripe-footer-cache-size, stripe-footer-cache-ttl-since-last-access, stripe-metadata-cache-enabled,
      stripe-stream-cache-size, stripe-stream-cache-ttl-since-last-access}
    parquet.{fail-on-corrupted-statistics, max-buffer-size, max-merge-distance, max-read-block-row-count,
      max-read-block-size, metadata-cache-enabled, metadata-cache-size, metadata-cache-ttl-since-last-access,
      optimized-nested-reader.enabled, optimized-reader.enabled, optimized-writer.enabled, small-file-threshold,
      use-bloom-filter, use-column-index}
    parquet.writer.{batch-size, block-size, page-size, validation-percentage}
    s3.{max-connections, streaming.part-size}
  `),
)

/** They allow or forbid changes that no statement makes, so they hold whatever their value. */
export const SATISFIED_KEYS: ReadonlySet<string> = new Set(
  keys(`
    hive.allow-{add-column, comment-column, comment-table, drop-column, register-partition-procedure, rename-column,
      rename-table}
    hive.{immutable-partitions, insert-overwrite-immutable-partitions-enabled, non-managed-table-writes-enabled}
  `),
)

export interface Refusal {
  /** What the key asks for. */
  readonly feature: string
  /** The values, in lower case, with which it asks for nothing. */
  readonly harmless: readonly string[]
}

const refuse = (feature: string, list: string, harmless: readonly string[] = []) =>
  keys(list).map((key): [string, Refusal] => [key, { feature, harmless }])

/** To ignore these would open what was meant to be closed, or change answers. */
export const REFUSED_KEYS: ReadonlyMap<string, Refusal> = new Map([
  ...refuse(
    'the Thrift metastore',
    `hive.metastore.{uri, username, load-balancing-enabled}
     hive.metastore.thrift.{assume-canonical-partition-keys, delete-files-on-drop, client.connect-timeout,
       client.max-retries, client.read-timeout, client.socks-proxy, client.ssl.enabled, client.ssl.key,
       client.ssl.key-password, client.ssl.trust-certificate, client.ssl.trust-certificate-password}`,
  ),
  ...refuse('the file metastore', 'hive.metastore.{catalog.dir, user}'),
  ...refuse("Hadoop's configuration files", 'hive.config.resources'),
  ...refuse('Kerberos', 'hive.{hdfs.authentication.type, metastore.authentication.type}', ['none']),
  ...refuse(
    'Kerberos',
    `hive.hdfs.{presto.keytab, presto.principal, trino.credential-cache.location, trino.keytab, trino.principal}
     hive.metastore.{client.credential-cache.location, client.keytab, client.principal, service.principal}`,
  ),
  ...refuse(
    'impersonation',
    'hive.{hdfs.impersonation.enabled, metastore-impersonation-enabled, metastore.thrift.impersonation.enabled}',
    ['false'],
  ),
  ...refuse('encryption', 'hive.{hdfs.wire-encryption.enabled, s3.sse.enabled} s3.sse.type', ['false', 'none']),
  ...refuse(
    'encryption',
    'hive.s3.{encryption-materials-provider, kms-key-id, sse.kms-key-id, sse.type} s3.sse.{customer-key, kms-key-id}',
  ),
  ...refuse(
    'access rules',
    `security.{config-file, json-pointer, refresh-period}
     hive.ranger.{audit.path, policy.hive-servicename, refresh-policy-period, rest-endpoint,
       service.basic-auth-password, service.basic-auth-username}
     hive.s3.security-mapping.{colon-replacement, config-file, iam-role-credential-name, json-pointer,
       kms-key-id-credential-name, refresh-period}`,
  ),
  ...refuse('permissions on new files', 'hive.{fs.new-directory-permissions, s3.upload-acl-type} s3.canned-acl', [
    'private',
    'none',
    'skip',
  ]),
  ...refuse(
    'a custom way to sign requests',
    'hive.metastore.glue.aws-credentials-provider hive.s3.{signer-class, signer-type}',
  ),
  ...refuse(
    'a proxy',
    `hive.{hdfs.socks-proxy, metastore.glue.proxy-api-id} s3.{http-proxy, http-proxy.secure}
     hive.s3.proxy.{host, non-proxy-hosts, password, port, preemptive-basic-auth, protocol, username}`,
  ),
  ...refuse(
    'a store other than S3',
    `azure.{access-key, auth-type, oauth.client-id, oauth.endpoint, oauth.secret}
     gcs.{json-key, json-key-file-path, project-id, use-access-token}
     hive.gcs.{json-key, json-key-file-path, use-access-token} hive.cos.service-config
     hive.azure.{abfs-access-key, abfs-storage-account, abfs.oauth.client-id, abfs.oauth.endpoint, abfs.oauth.secret,
       adl-client-id, adl-credential, adl-refresh-url, wasb-access-key, wasb-storage-account}
     fs.{native-azure.enabled, native-gcs.enabled}`,
    ['false'],
  ),
  ...refuse('buckets where the requester pays', 'hive.s3.requester-pays.enabled s3.requester-pays', ['false']),
  ...refuse('skipping archived objects', 'hive.s3.skip-glacier-objects', ['false']),
  ...refuse("the instance's region", 'hive.metastore.glue.pin-client-to-current-region', ['false']),
  ...refuse('a required partition filter', 'hive.query-partition-filter-{required, required-schemas}', ['false']),
  ...refuse('matching Parquet columns by position', 'hive.parquet.use-column-names', ['true']),
  ...refuse("distrusting Parquet's statistics", 'parquet.ignore-statistics', ['false']),
  ...refuse('a time zone other than UTC', 'hive.{time-zone, parquet.time-zone}', ['utc', 'etc/utc', 'gmt', 'z']),
])
