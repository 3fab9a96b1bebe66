/** A drawn bag of beans, so that the sample needs no photographs. */
Component({ properties: { label: String, color: String } })
