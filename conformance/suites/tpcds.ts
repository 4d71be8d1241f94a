import { describeQueries } from '../datasets/suite.js'
import { TPCDS_QUERIES, tpcdsDataset } from '../tpcds/dataset.js'

describeQueries('@long TPC-DS', TPCDS_QUERIES, tpcdsDataset)
