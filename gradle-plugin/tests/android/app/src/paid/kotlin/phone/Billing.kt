package phone

import org.koin.core.annotation.Single

@Single
class Billing
