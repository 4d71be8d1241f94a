/**
 * The session properties of Presto and Trino, which clients and pasted scripts set. Most steer only how those engines
 * get to an answer, so they are taken and have no effect.
 */
import { SqlError } from '../../errors/index.js'
import { anyText, oneOf, refusedValue, settingsByName, type Setting } from './setting.js'

const FLAGS = `
  adaptive_partial_aggregation_enabled add_partial_node_for_row_number_with_limit aggregation_spill_enabled
  collect_plan_statistics_for_all_queries colocated_join default_filter_factor_enabled
  determine_partition_count_for_write_enabled dictionary_aggregation distinct_aggregation_spill_enabled
  distributed_index_join distributed_join distributed_sort enable_coordinator_dynamic_filters_distribution
  enable_dynamic_filtering enable_intermediate_aggregations enable_large_dynamic_filters enable_stats_calculator
  exchange_checksum exchange_compression exploit_constraints fast_inequality_joins force_spilling_join
  fragment_result_caching_enabled grouped_execution ignore_downstream_preferences ignore_stats_calculator_failures
  in_predicates_as_inner_joins_enabled infer_inequality_predicates inline_sql_functions iterative_optimizer_enabled
  join_spill_enabled merge_aggregations_with_and_without_filter merge_duplicate_aggregations merge_project_with_values
  non_estimatable_predicate_approximation_enabled optimize_case_expression_predicate optimize_common_sub_expressions
  optimize_constant_grouping_keys optimize_duplicate_insensitive_joins optimize_hash_generation
  optimize_joins_with_empty_sources optimize_metadata_queries optimize_mixed_distinct_aggregations
  optimize_nulls_in_join optimize_payload_joins optimize_top_n_ranking optimize_top_n_row_number
  optimized_repartitioning order_by_aggregation_spill_enabled order_by_spill_enabled plan_with_table_node_partitioning
  pre_aggregate_case_aggregations_enabled predicate_pushdown_use_table_properties prefer_partial_aggregation
  prefer_streaming_operators prefilter_for_groupby_limit push_aggregation_through_join
  push_aggregation_through_outer_join push_limit_through_outer_join push_partial_aggregation_through_join
  push_table_write_through_union pushdown_dereference_enabled pushdown_subfields_enabled quick_distinct_limit_enabled
  randomize_outer_join_null_key recoverable_grouped_execution redistribute_writes reorder_joins resource_overcommit
  rewrite_filtering_semi_join_to_inner_join runtime_optimizer_enabled scale_writers segmented_aggregation_enabled
  simplify_plan_with_empty_input size_based_join_distribution_type skip_redundant_sort spatial_join spill_enabled
  statistics_cpu_timer_enabled statistics_precalculation_for_pushdown_enabled streaming_for_partial_aggregation_enabled
  task_scale_writers_enabled task_share_index_loading topn_spill_enabled track_history_based_plan_statistics
  use_cost_based_partitioning use_exact_partitioning use_history_based_plan_statistics use_mark_distinct
  use_preferred_write_partitioning use_table_scan_node_partitioning window_spill_enabled
  .bucket_execution_enabled .collect_column_statistics_on_write .force_local_scheduling .ignore_corrupted_statistics
  .optimize_mismatched_bucket_count .orc_bloom_filters_enabled .orc_lazy_read_small_ranges .orc_nested_lazy_enabled
  .parquet_batch_read_optimization_enabled .parquet_ignore_statistics .parquet_optimized_reader_enabled
  .parquet_optimized_writer_enabled .parquet_use_bloom_filter .parquet_use_column_index .projection_pushdown_enabled
  .pushdown_filter_enabled .size_based_split_weights_enabled .sorted_writing_enabled .statistics_enabled`

const NUMBERS = `
  concurrent_lifespans_per_task default_join_selectivity_coefficient filter_and_project_min_output_page_row_count
  filter_conjunction_independence_factor hash_partition_count initial_splits_per_node
  join_multi_clause_independence_factor join_partitioned_build_min_row_count max_drivers_per_task
  max_hash_partition_count max_reordered_joins max_stage_retries max_tasks_per_stage
  max_unacknowledged_splits_per_task max_writer_task_count min_hash_partition_count min_hash_partition_count_for_write
  min_input_rows_per_task query_max_stage_count query_priority query_retry_attempts required_workers_count
  task_concurrency task_max_writer_count task_min_writer_count task_partitioned_writer_count
  task_retry_attempts_per_task task_writer_count
  .minimum_assigned_split_weight .parquet_max_read_block_row_count .parquet_writer_batch_size
  .partition_statistics_sample_size`

const TEXTS = `
  aggregation_operator_unspill_memory_limit aggregation_partitioning_merging_strategy distinct_aggregations_strategy
  exchange_compression_codec exchange_materialization_strategy execution_policy filter_and_project_min_output_page_size
  iterative_optimizer_timeout join_max_broadcast_table_size mark_distinct_strategy max_partial_top_n_memory
  min_input_size_per_task partial_aggregation_strategy partial_merge_pushdown_strategy partitioning_provider_catalog
  query_max_broadcast_memory query_max_cpu_time query_max_memory query_max_memory_per_node query_max_planning_time
  query_max_total_memory query_max_total_memory_per_node required_workers_max_wait_time retry_policy
  spatial_partitioning_table_name split_concurrency_adjustment_interval target_result_size writer_min_size
  writer_scaling_min_data_processed
  .dynamic_filtering_wait_timeout .max_initial_split_size .max_split_size .node_selection_strategy
  .orc_max_buffer_size .orc_max_merge_distance .orc_max_read_block_size .orc_stream_buffer_size
  .orc_tiny_stripe_threshold .parquet_max_read_block_size .parquet_small_file_threshold .parquet_writer_block_size
  .parquet_writer_page_size .target_max_file_size`

/** These would change an answer or what is stored, so each takes only the value that says what the server does. */
const FIXED = {
  key_based_sampling_enabled: 'false',
  legacy_row_field_ordinal_access: 'false',
  legacy_unnest: 'false',
  omit_datetime_type_precision: 'false',
  parse_decimal_literals_as_double: 'false',
  partial_results_enabled: 'false',
  '.compression_codec': 'SNAPPY',
  '.hive_storage_format': 'PARQUET',
  '.ignore_absent_partitions': 'false',
  '.insert_existing_partitions_behavior': 'APPEND',
  '.parquet_use_column_names': 'true',
  '.query_partition_filter_required': 'false',
}

/** Real ones, which should not be taken for slips of the finger. */
const REFUSED = `
  field_names_in_json_cast_enabled legacy_timestamp query_max_output_positions query_max_output_size
  query_max_scan_physical_bytes query_max_scan_raw_input_bytes .timestamp_precision`

function anyNumber(value: string, name: string): string {
  if (/^-?\d+(\.\d*)?(e[+-]?\d+)?$/i.test(value)) return value
  throw refusedValue(name, value, 'a number')
}

function refuse(_: string, name: string): never {
  throw new SqlError('NOT_SUPPORTED', `Session property '${name}' is not supported`)
}

function withoutEffect(names: string, type: string, accept: Setting['accept']): Setting[] {
  const description = 'Has no effect: it tunes Presto or Trino'
  return names.match(/\S+/g)!.map((name) => ({ name, type, initial: '', description, accept }))
}

/** A name that starts with a dot follows that of a catalog. */
export const TUNING_SETTINGS = settingsByName([
  ...withoutEffect(FLAGS, 'boolean', oneOf('true', 'false')),
  ...withoutEffect(NUMBERS, 'double', anyNumber),
  ...withoutEffect(TEXTS, 'varchar', anyText),
  ...withoutEffect('join_distribution_type', 'varchar', oneOf('AUTOMATIC', 'BROADCAST', 'PARTITIONED')),
  ...withoutEffect('join_reordering_strategy', 'varchar', oneOf('AUTOMATIC', 'ELIMINATE_CROSS_JOINS', 'NONE')),
  ...withoutEffect(REFUSED, 'varchar', refuse),
  ...Object.entries(FIXED).map(([name, initial]) => {
    return { name, initial, description: 'Takes only its default', accept: oneOf(initial) }
  }),
])
