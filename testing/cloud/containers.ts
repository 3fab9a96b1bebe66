import type { ContainerReply, ContainerRequest, LocalCloudOptions } from './types'

/** Like the platform's gateway, it answers with a status even when there is no such service, or the service throws. */
export async function callContainer(
  services: LocalCloudOptions['containers'] = {},
  request: ContainerRequest,
): Promise<ContainerReply> {
  const name = request.header['x-wx-service'] ?? ''
  if (!Object.hasOwn(services, name)) {
    return {
      statusCode: 404,
      data: { message: `There is no service "${name}". Name it in the cloud's options.containers.` },
    }
  }
  try {
    return await services[name]!(request)
  } catch (error) {
    return { statusCode: 500, data: String(error) }
  }
}
