export { withInformationSchema } from './information-schema.js'
