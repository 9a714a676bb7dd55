from effectlab.analyses.request import BaseRequest, Data


class Request(BaseRequest):
    data: Data
