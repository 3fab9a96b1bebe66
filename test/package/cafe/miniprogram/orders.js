const orders = () => wx.cloud.database().collection('orders')

export const placeOrder = (order) => orders().add({ data: order })
export const myOrders = async () => (await orders().get()).data
