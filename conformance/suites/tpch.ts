import { describeQueries } from '../datasets/suite.js'
import { TPCH_QUERIES, tpchDataset } from '../tpch/dataset.js'

describeQueries('TPC-H', TPCH_QUERIES, tpchDataset)
